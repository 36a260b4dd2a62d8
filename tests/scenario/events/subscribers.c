/* Who hears, and in what order, while subscriptions come and go. */
#include "yard.h"

/* "a" and "b" stand for two events; the others make the list a long one. */
static davit_actor subject;
static davit_entry entries[26];

static void hear(davit_scope scope, const davit_event *event, void *user);

/* `script` is the subscriber's letter and then, for when it hears, "-x" to release the subscriber x
 * or "+x..." to add one. */
static void subscribe(const char *event, const char *script) {
    assert_ok(davit_event_subscribe(fx.world, subject, event, hear, (void *)script,
                                    &entries[*script - 'a']));
}

static void hear(davit_scope scope, const davit_event *event, void *user) {
    const char *script = user;
    record("%c", *script++);
    for (; *script == '-'; script += 2) (void)davit_entry_release(scope, entries[script[1] - 'a']);
    if (*script == '+') subscribe(event->text, script + 1);
}

/* Bit 0: they are on an actor. Bit 1: the list is long enough for an index. */
static void arrange(int variant) {
    subject = variant & 1 ? spawn("Cart", "cart") : DAVIT_NO_ACTOR;
    for (int i = 0; i < (variant & 2 ? 20 : 0); i++) subscribe(text_of("other%d", i), "z");
}

static void assert_heard(const char *event, const char *wanted) {
    emit(subject, event);
    assert_recorded(wanted);
}

YARD_TEST_EACH(subscribers_hear_in_the_order_that_they_came_among_those_of_other_events, 4) {
    arrange(_i);
    static const char *const scripts[] = {"a", "b", "c", "d", "e", "f", "g", "h",
                                          "i", "j", "k", "l", "m", "n", "o"};
    for (int i = 0; i < LENGTH(scripts); i++) subscribe(i % 3 ? "ping" : "PONG", scripts[i]);

    assert_heard("pong", "a d g j m");
    assert_heard("ping", "b c e f h i k l n o");
    assert_heard("pang", "");
}

YARD_TEST_EACH(one_that_is_released_during_an_event_does_not_hear_it_nor_one_that_is_added, 4) {
    arrange(_i);
    subscribe("ping", "a-a-b+x"); /* x takes the slot that b had */
    subscribe("pong", "p");
    subscribe("ping", "b");
    subscribe("ping", "c-e");
    subscribe("ping", "d+y");
    subscribe("ping", "e");

    assert_heard("ping", "a c d");
    assert_heard("ping", "c d x y");
    assert_heard("pong", "p");
}

YARD_TEST_EACH(the_last_may_release_all_that_there_are, 4) {
    arrange(_i);
    subscribe("ping", "a");
    subscribe("pong", "p");
    subscribe("ping", "b-a-b-p");

    assert_heard("ping", "a b");
    assert_heard("ping", "");
    subscribe("pong", "q"); /* in a slot that a "ping" had */
    subscribe("ping", "c");
    assert_heard("ping", "c");
}

static void destroy_subject(UNUSED davit_scope scope, UNUSED const davit_event *event,
                            UNUSED void *user) {
    destroy(subject);
}

YARD_TEST(nobody_hears_once_the_actor_has_ended) {
    arrange(1);
    subscribe("ping", "a");
    assert_ok(davit_event_subscribe(fx.world, subject, "ping", destroy_subject, NULL, NULL));
    subscribe("ping", "b");

    assert_heard("ping", "a");
}

YARD_TEST(each_of_many_events_of_a_world_reaches_only_its_own_subscriber) {
    enum { EVENTS = 200 };
    for (int i = 0; i < EVENTS; i++) {
        const char *name = text_of("e%d", i);
        assert_ok(davit_event_subscribe(fx.world, DAVIT_NO_ACTOR, name, record_event, (void *)name,
                                        NULL));
    }
    for (int i = 0; i < 2 * EVENTS; i++) {
        emit(DAVIT_NO_ACTOR, text_of("e%d", i % EVENTS));
        assert_recorded(text_of("e%d:e%d", i % EVENTS, i % EVENTS));
    }
}
