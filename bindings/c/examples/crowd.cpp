// Runs a crowd from a graph file, rolls it back and replays it, and shoots at it.
//
//   crowd examples/character.ron
#include <cstring>
#include <iostream>
#include <stdexcept>
#include <vector>

#include "anim.h"

namespace {

void must(AnimStatus status) {
    if (status != ANIM_STATUS_OK) {
        throw std::runtime_error(anim_message());
    }
}

// A handle that frees itself.
template <AnimStatus (*release)(uint64_t)> class Owned {
  public:
    template <class Make, class... Arguments> explicit Owned(Make make, Arguments... arguments) {
        must(make(arguments..., &handle));
    }
    Owned(const Owned &) = delete;
    Owned &operator=(const Owned &) = delete;
    ~Owned() { release(handle); }
    operator uint64_t() const { return handle; }

  private:
    uint64_t handle;
};

// Makes `list` what a call gives, and lets it grow if it has to.
template <class T, class Call, class... Arguments> void read(std::vector<T> &list, Call call, Arguments... arguments) {
    size_t count = 0;
    AnimStatus status = call(arguments..., list.data(), list.size(), &count);
    list.resize(count);
    must(status == ANIM_STATUS_SHORT_BUFFER ? call(arguments..., list.data(), list.size(), &count) : status);
}

class Army {
  public:
    Army(AnimGraph graph, int size) : soldiers(size) {
        must(anim_crowd_set_threads(crowd, 2));
        for (int i = 0; i < size; i++) {
            const AnimMatrix place = {{{1, 0, 0, 2.0f * i}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
            must(anim_crowd_spawn(crowd, graph, &soldiers[i]));
            must(anim_character_set_world(crowd, soldiers[i], &place));
            must(anim_character_set_float(crowd, soldiers[i], "speed", 1 + 2.0f * i / size));
            must(anim_character_skip(crowd, soldiers[i], 0.013 * (i % 77)));
        }
    }

    // Returns how many markers were passed, which here are footsteps.
    int march(int frames) {
        int footsteps = 0;
        must(anim_character_fire(crowd, soldiers.back(), "jump"));
        for (int frame = 0; frame < frames; frame++) {
            must(anim_crowd_advance(crowd, 1.0 / 30));
            read(events, anim_crowd_events, AnimCrowd(crowd));
            for (const AnimEvent &event : events) {
                footsteps += event.kind == ANIM_EVENT_KIND_MARKER && event.weight > 0.5f;
            }
            for (AnimCharacter soldier : soldiers) {
                must(anim_character_follow_root_motion(crowd, soldier));
            }
        }
        return footsteps;
    }

    // A game would list only those in view, and pass memory that it has mapped from the GPU.
    std::vector<AnimMatrix> palettes() const {
        std::vector<AnimMatrix> all;
        read(all, anim_crowd_palettes, AnimCrowd(crowd), soldiers.data(), soldiers.size());
        return all;
    }

    AnimHit shoot(AnimRay ray) const {
        AnimHit hit;
        size_t count;
        must(anim_crowd_cast_rays(crowd, soldiers.data(), soldiers.size(), ANIM_SHAPE_CAPSULES, &ray, 1, &hit, 1, &count));
        return hit;
    }

    const Owned<anim_crowd_free> crowd{anim_crowd_new};

  private:
    std::vector<AnimCharacter> soldiers;
    std::vector<AnimEvent> events;
};

void run(const char *graph_file) {
    const Owned<anim_model_free> model(anim_model_mannequin);
    const Owned<anim_graph_free> graph(anim_graph_load, AnimModel(model), graph_file);
    Army army(graph, 1000);

    const Owned<anim_snapshot_free> snapshot(anim_snapshot_new, AnimCrowd(army.crowd));
    const int footsteps = army.march(4);
    const auto first = army.palettes();
    must(anim_snapshot_restore(army.crowd, snapshot));
    if (army.march(4) != footsteps || memcmp(army.palettes().data(), first.data(), first.size() * sizeof first[0])) {
        throw std::runtime_error("the replay differs");
    }
    std::cout << footsteps << " footsteps and " << first.size() << " matrices, the same when replayed\n";

    const AnimHit hit = army.shoot({{0, 1.6f, 10}, {0, 0, -1}, 100});
    if (!hit.character) {
        throw std::runtime_error("the shot missed");
    }
    AnimJointInfo joint;
    must(anim_model_joint(model, hit.joint, &joint));
    std::cout << "The shot hits the " << joint.name << " at " << hit.distance << " m\n";
}

} // namespace

int main(int argc, char **argv) try {
    run(argc > 1 ? argv[1] : "examples/character.ron");
} catch (const std::exception &error) {
    std::cerr << "error: " << error.what() << '\n';
    return 1;
}
