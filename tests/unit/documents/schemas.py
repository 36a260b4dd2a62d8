"""Holds the schemas to the stock files, the examples of docs/files.md and `davit check`.

Usage: schemas.py SOURCE_FOLDER PROGRAM
"""

import copy
import json
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import jsonschema

SOURCE, PROGRAM = (Path(argument).resolve() for argument in sys.argv[1:3])
SCHEMAS = SOURCE / "sdk/schemas"


def schema_errors(path, document):
    if path.name == "feature.json":
        kind = "feature"
    elif path.parent.name == "levels" or "actors" in document:
        kind = "level"
    else:
        kind = "action_set" if path.parent.name == "sets" else "experience"
    file = SCHEMAS / f"{kind}.schema.json"
    schema = json.loads(file.read_text())
    resolver = jsonschema.RefResolver(file.as_uri(), schema)
    validator = jsonschema.Draft7Validator(schema, resolver=resolver)
    return [error.message for error in validator.iter_errors(document)]


def examples():
    page = (SOURCE / "docs/files.md").read_text()
    blocks = re.findall(r"^`(\S+\.json)`:\n\n```json\n(.*?)```", page, re.M | re.S)
    return {Path(name): json.loads(text) for name, text in blocks}


def findings(files, target="."):
    """What `davit check` says of a part of the game that is made of these files."""
    with tempfile.TemporaryDirectory() as folder:
        for path, document in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(json.dumps(document))
        command = [PROGRAM, "check", "--json", Path(folder, target)]
        run = subprocess.run(command, capture_output=True, check=False)
    return json.loads(run.stdout)["findings"]


def objects(value, steps=()):
    """The way to each object in a document."""
    if isinstance(value, dict):
        yield steps
    if isinstance(value, (dict, list)):
        for step in value if isinstance(value, dict) else range(len(value)):
            yield from objects(value[step], (*steps, step))


def follow(value, steps):
    for step in steps:
        value = value[step]
    return value


def mutants(document):
    """Copies with a stray key, and with each key left out or of a type that no key takes."""
    odd = [[None]]
    for steps in objects(document):
        keys = list(follow(document, steps))
        for key, value in [("st.ray", odd)] + [(k, v) for k in keys for v in (None, odd)]:
            mutant = copy.deepcopy(document)
            follow(mutant, steps)[key] = value
            if value is None:
                del follow(mutant, steps)[key]
            yield (*steps, key), value is None, mutant


class Schemas(unittest.TestCase):
    def test_each_is_a_valid_schema(self):
        files = list(SCHEMAS.glob("*.schema.json"))
        self.assertEqual(len(files), 5)
        for file in files:
            jsonschema.Draft7Validator.check_schema(json.loads(file.read_text()))

    def test_the_stock_files_are_valid(self):
        for folder in ("plugins", "experiences", "sdk/examples"):
            files = list((SOURCE / folder).rglob("*.json"))
            self.assertTrue(files)
            for file in files:
                with self.subTest(file=file):
                    self.assertEqual(schema_errors(file, json.loads(file.read_text())), [])

    def test_the_documented_examples_suit_both_schemas_and_reader(self):
        self.assertEqual(len(examples()), 5)
        self.assertEqual(findings(examples()), [])
        for path, document in examples().items():
            self.assertEqual(schema_errors(path, document), [])

    def test_schemas_and_reader_agree_on_damaged_examples(self):
        game = examples()
        for path, document in game.items():
            for steps, left_out, mutant in mutants(document):
                with self.subTest(file=path, key=steps, left_out=left_out):
                    # Alone, a level without "actors" would pass for an experience.
                    target = "experiences" if path.parent.name == "levels" else path
                    found = findings({**game, path: mutant}, target)
                    codes = {finding["code"] for finding in found}
                    refused = bool(schema_errors(path, mutant))
                    if left_out and not refused:
                        # A schema cannot know that a name refers to what was left out.
                        self.assertLessEqual(codes, {"unknown_name", "missing_requires"})
                    else:
                        self.assertTrue(refused, "the schema accepts it")
                        self.assertTrue(codes, "the reader accepts it")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
