// Box2D as a built-in feature. Each davit world has a b2World, and each disc belongs to a scope.
#include <box2d/box2d.h>
#include <davit/davit.hpp>
#include <physics.h>

template <>
constexpr auto davit::reflection<physics_body> =
    davit::type{"Body", davit::field{"at", &physics_body::at},
                davit::field{"velocity", &physics_body::velocity}};

namespace {

struct Space {
    b2World world{{0, 0}};
    bool is_client = false; // whose bodies are where the server says
};
int64_t disc_count;

davit_actor actor_of(b2Body *disc) {
    return {disc->GetUserData().pointer};
}

davit_status add_disc(void *instance, davit_scope owner, davit_actor actor, float radius) noexcept {
    if (!(radius >= 0.01F && radius <= 100)) return davit_fail(owner, "a radius is 0.01 to 100");
    Space &space = *static_cast<Space *>(instance);
    if (space.is_client) return DAVIT_OK;
    b2BodyDef def;
    def.type = b2_dynamicBody;
    def.fixedRotation = true;
    def.linearDamping = 4;
    def.allowSleep = false;
    def.userData.pointer = actor.id;
    b2CircleShape circle;
    circle.m_radius = radius;
    b2Body *disc = space.world.CreateBody(&def);
    disc->CreateFixture(&circle, 1);
    disc_count++;

    // With the inverse in the caller's scope, the service needs no remove function.
    auto remove = [](void *data) {
        auto *body = static_cast<b2Body *>(data);
        body->GetWorld()->DestroyBody(body);
        disc_count--;
    };
    return davit_undo_add(owner, "disc", remove, disc, nullptr);
}

davit_status add_disc_for_script(davit_call *call) noexcept {
    return add_disc(call->user, call->scope, davit_values_actor(call->arguments, "ACTOR"),
                    static_cast<float>(davit_values_number(call->arguments, "RADIUS", 0)));
}

void step(davit::scope feature, b2World &world, davit::accessor<physics_body> bodies, float dt) {
    for (b2Body *disc = world.GetBodyList(); disc; disc = disc->GetNext()) {
        const physics_body *body = bodies(actor_of(disc));
        disc->SetEnabled(body != nullptr);
        if (!body) continue;
        disc->SetTransform({body->at.x, body->at.y}, 0);
        disc->SetLinearVelocity({body->velocity.x, body->velocity.y});
    }
    world.Step(dt, 8, 3);
    for (b2Body *disc = world.GetBodyList(); disc; disc = disc->GetNext()) {
        const b2Vec2 at = disc->GetPosition(), velocity = disc->GetLinearVelocity();
        if (physics_body *body = bodies(actor_of(disc)))
            *body = {{at.x, at.y}, {velocity.x, velocity.y}};
    }

    // Queued, because a listener may destroy a disc, and with it the list that this loop walks.
    const davit_name touch = davit_name_intern(feature, "touch");
    for (b2Contact *contact = world.GetContactList(); contact; contact = contact->GetNext()) {
        if (!contact->IsTouching()) continue;
        const davit_actor a = actor_of(contact->GetFixtureA()->GetBody());
        const davit_actor b = actor_of(contact->GetFixtureB()->GetBody());
        feature.check(
            davit_event_queue(feature, a, touch, DAVIT_VALUES(davit_value_actor("other", b))));
        feature.check(
            davit_event_queue(feature, b, touch, DAVIT_VALUES(davit_value_actor("other", a))));
    }
}

void describe(davit::scope feature) {
    feature.define<physics_body>({.flags = DAVIT_COMPONENT_REPLICATED});
}

void activate(davit::scope feature) {
    static const physics_functions for_c = {add_disc};
    static const davit_function for_scripts[] = {
        {"add_disc", "ACTOR RADIUS:f32", nullptr, add_disc_for_script}, {}};
    Space &space = feature.world_state<Space>();
    space.world.SetWarmStarting(false); // a save does not hold Box2D's cached impulses
    feature.check(davit_service_publish(feature, "physics", 1, {&for_c, &space}, nullptr));
    feature.check(davit_functions_offer(feature, "physics", for_scripts, &space, nullptr));

    davit_world_info world;
    feature.check(davit_world_describe(feature, &world));
    space.is_client = world.role == DAVIT_CLIENT;
    if (space.is_client) return;
    // As a tick, and not a step of the main loop, it runs under davit's own commands too.
    feature.tick({.group = DAVIT_DURING_PHYSICS, .name = "step"},
                 [feature, &space, bodies = feature.find<physics_body>()](davit::frame frame) {
                     step(feature, space.world, bodies, frame.dt);
                 });
}

} // namespace

int64_t physics_disc_count(void) {
    return disc_count;
}

DAVIT_PLUGIN(.world_state = davit::state<Space>, .on_register = davit::hook<describe>,
             .on_activate = davit::hook<activate>)
