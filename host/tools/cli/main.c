#include <davit/cli.h>

int main(int argc, char **argv) {
    return davit_cli_main(argc, argv, NULL);
}
