// The engine: a main loop with the console, the inspector and the network in it.
#include <davit/cli.h>
#include <davit/davit.hpp>
#include <davit/lua.h>
#include <davit/net.h>
#include <davit/tools.h>
#include <physics.h>
#include <physics_plugin.h>

#include <charconv>
#include <chrono>
#include <iostream>
#include <memory>
#include <thread>

namespace {

constexpr std::chrono::duration<double> frame_time{1.0 / 60};

// Both the game's own loop and davit's commands, such as soak, start from this.
davit_status set_up(davit_host *host, void *) {
    DAVIT_TRY(davit_lua_enable(host, nullptr));
    return davit_host_add_feature(host, physics_manifest, physics_plugin_entry());
}

void log_line(void *, const davit_message *message) {
    if (message->level >= DAVIT_LOG_INFO) std::cerr << message->text << '\n';
}

void play(davit_host *host, bool is_server, uint16_t port) {
    const davit::scope game = davit_host_scope(host);
    game.check(set_up(host, nullptr));
    davit::scope world;
    game.check(davit_world_create(
        host, DAVIT_DESC(davit_world_desc, .role = is_server ? DAVIT_SERVER : DAVIT_CLIENT),
        &world));
    world.command({.name = "discs", .summary = "count Box2D's bodies"}, physics_disc_count);

    davit_net *net;
    const davit_net_desc *line =
        DAVIT_DESC(davit_net_desc, .port = port, .flags = DAVIT_CONNECTION_ALL);
    if (is_server) {
        game.check(davit_experience_switch(world, "quarry"));
        game.check(davit_host_settle(host, frame_time.count()));
        game.check(davit_net_listen(world, line, &net));
        std::cout << "port " << davit_net_port(net) << '\n';
    } else {
        game.check(davit_net_connect(world, line, &net)); // the server names the experience
    }

    davit_tools *tools; // like the socket, they end with the host
    const char *address;
    game.check(davit_tools_open(host, nullptr, &tools));
    game.check(davit_tools_read(tools, 0, stdout)); // the terminal
    game.check(davit_tools_inspect(tools, 0, &address));
    std::cout << "inspector " << address << std::endl;

    while (!davit_host_should_quit(host)) {
        const auto next_frame = std::chrono::steady_clock::now() + frame_time;
        game.check(davit_tools_poll(tools));
        game.check(davit_net_poll(net));
        if (!davit_tools_is_paused(tools)) game.check(davit_host_tick(host, frame_time.count()));
        game.check(davit_net_poll(net)); // sends what this frame changed
        std::this_thread::sleep_until(next_frame);
    }
}

uint16_t parse_port(std::string_view text) {
    uint16_t port = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), port);
    if (error != std::errc{} || end != text.end()) throw std::runtime_error("a port is 0 to 65535");
    return port;
}

} // namespace

int main(int argc, char **argv) try {
    const std::string_view mode = argc > 1 ? argv[1] : "";
    if (mode != "serve" && mode != "join") {
        auto discs = [](davit_host *, void *) { return physics_disc_count(); };
        return davit_cli_main(argc, argv,
                              DAVIT_DESC(davit_cli_desc, .setup_host = set_up,
                                         .stock_path = STOCK_DIR,
                                         DAVIT_GAUGES(DAVIT_GAUGE("discs", discs))));
    }
    if (argc < 4) throw std::runtime_error("usage: quarry serve|join PORT FEATURE_FOLDER...");
    davit_host *host;
    if (davit_host_create(DAVIT_DESC(davit_host_desc, .log = log_line, .feature_paths = argv + 3,
                                     .stock_path = STOCK_DIR),
                          &host))
        return 1; // the log has the cause
    const std::unique_ptr<davit_host, decltype(&davit_host_destroy)> owner(host,
                                                                           davit_host_destroy);
    play(host, mode == "serve", parse_port(argv[2]));
    return 0;
} catch (const std::exception &error) {
    std::cerr << "quarry: " << error.what() << '\n';
    return 1;
}
