// Checks, and the small worlds that the tests run in.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "anim.h"

#define CHECK(truth) check((truth), #truth, __FILE__, __LINE__)
#define OK(call) CHECK((call) == ANIM_STATUS_OK && !*anim_message())
#define FAILS(status, words, call) CHECK((call) == ANIM_STATUS_##status && strstr(anim_message(), (words)))
#define NEAR(value, expected) CHECK(fabs((double)(value) - (expected)) < 2e-3)
#define SAYS(text, expected) CHECK(!strcmp((text), (expected)))
#define AT(matrix, x, y, z) (NEAR((matrix).rows[0][3], x), NEAR((matrix).rows[1][3], y), NEAR((matrix).rows[2][3], z))

static inline void check(bool is_true, const char *what, const char *file, int line) {
    if (!is_true) {
        fprintf(stderr, "%s:%d: %s\n  the last message was: %s\n", file, line, what, anim_message());
        exit(1);
    }
}

// In one second, `base` slides 2 along X, and `arm`, 2 above it, makes a quarter turn about Z. `hand` is 1 further on.
static inline AnimModel slider(void) {
    AnimModel model;
    OK(anim_model_load("tests/slider.bvh", &model));
    return model;
}

static inline AnimModel mannequin(void) {
    AnimModel model;
    OK(anim_model_mannequin(&model));
    return model;
}

typedef struct {
    AnimModel model;
    AnimGraph graph;
    AnimCrowd crowd;
    AnimCharacter hero;
} World;

// One character, on the graph that `text` describes or, with none, on the simplest.
static inline World world_of(AnimModel model, const char *text) {
    World world = {.model = model};
    OK(text ? anim_graph_parse(model, text, &world.graph) : anim_graph_from_model(model, &world.graph));
    OK(anim_crowd_new(&world.crowd));
    OK(anim_crowd_spawn(world.crowd, world.graph, &world.hero));
    return world;
}

static inline void end(World world) {
    OK(anim_model_free(world.model));
    OK(anim_graph_free(world.graph));
    OK(anim_crowd_free(world.crowd));
}

static inline AnimMatrix joint(World world, const char *name) {
    uint32_t number;
    AnimMatrix matrix;
    size_t count;
    OK(anim_model_find_joint(world.model, name, &number));
    OK(anim_character_joints(world.crowd, world.hero, &number, 1, &matrix, 1, &count));
    return matrix;
}

// The place among the last step's events of the only one of this kind.
static inline size_t event_of(World world, AnimEventKind kind, AnimEvent *found) {
    AnimEvent events[16];
    size_t count, place = 0, matches = 0;
    OK(anim_crowd_events(world.crowd, events, 16, &count));
    for (size_t i = 0; i < count; i++) {
        if (events[i].kind == kind) {
            *found = events[i], place = i, matches++;
        }
    }
    CHECK(matches == 1);
    return place;
}
