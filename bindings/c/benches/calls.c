// Times a crowd's frame and each per-character call, on one thread.
//
//   calls [COUNT [MODEL WALK RUN]]
#define _POSIX_C_SOURCE 199309L
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "anim.h"

enum { ROUNDS = 101 };

static AnimCrowd crowd;
static AnimSnapshot snapshot;
static AnimCharacter *characters;
static AnimMatrix *palettes;
static size_t size, palette_length, count;

static void must(AnimStatus status) {
    if (status != ANIM_STATUS_OK) {
        fprintf(stderr, "error: %s\n", anim_message());
        exit(1);
    }
}

static double nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e9 + now.tv_nsec;
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// Prints the median time of a statement, over the number of characters.
#define TIME(name, ...)                                                                                                \
    do {                                                                                                               \
        double times[ROUNDS];                                                                                          \
        for (int round = 0; round < ROUNDS; round++) {                                                                 \
            double start = nanoseconds();                                                                              \
            __VA_ARGS__;                                                                                               \
            times[round] = (nanoseconds() - start) / size;                                                             \
        }                                                                                                              \
        qsort(times, ROUNDS, sizeof *times, compare);                                                                  \
        printf("%-12s %7.1f ns\n", name, times[ROUNDS / 2]);                                                           \
    } while (0)
#define TIME_EACH(name, ...) TIME(name, for (size_t i = 0; i < size; i++) must(__VA_ARGS__))

static float gait(size_t character) { return 0.1f + 0.8f * (character * 61 % 100) / 100; }

static void frame(void) {
    must(anim_crowd_advance(crowd, 1.0 / 60));
    must(anim_crowd_palettes(crowd, characters, size, palettes, size * palette_length, &count));
}

int main(int argc, char **argv) {
    const bool has_file = argc > 4;
    char text[1024];
    AnimModel model;
    AnimModelInfo info;
    AnimGraph graph;
    size = argc > 1 ? strtoul(argv[1], NULL, 10) : 10000;
    snprintf(text, sizeof text,
             "(parameters: {\"gait\": Float(0)}, output: Blend(inputs: [Clip(\"%s\"), Clip(\"%s\")], delta: \"gait\"))",
             has_file ? argv[3] : "Walk", has_file ? argv[4] : "Run");
    must(has_file ? anim_model_load(argv[2], &model) : anim_model_mannequin(&model));
    must(anim_model_info(model, &info));
    must(anim_graph_parse(model, text, &graph));
    must(anim_crowd_new(&crowd));
    must(anim_crowd_set_threads(crowd, 1));
    palette_length = info.palette_length;
    characters = calloc(size, sizeof *characters);
    palettes = calloc(size * palette_length, sizeof *palettes);
    for (size_t i = 0; i < size; i++) {
        must(anim_crowd_spawn(crowd, graph, &characters[i]));
        must(anim_character_set_float(crowd, characters[i], "gait", gait(i)));
    }
    for (size_t i = 0; i < size; i++) {
        must(anim_character_skip(crowd, characters[i], rand() / (double)RAND_MAX));
    }
    must(anim_snapshot_new(crowd, &snapshot));

    const AnimMatrix place = {{{1, 0, 0, 5}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    const uint32_t last = (uint32_t)info.joint_count - 1;
    AnimMatrix matrix;
    AnimTransform motion;
    AnimBounds bounds;
    printf("For each of %zu characters, with %zu matrices:\n", size, palette_length);
    TIME("frame", frame());
    TIME_EACH("world", anim_character_world(crowd, characters[i], &matrix));
    TIME_EACH("set_world", anim_character_set_world(crowd, characters[i], &place));
    TIME_EACH("set_float", anim_character_set_float(crowd, characters[i], "gait", gait(i + round)));
    TIME_EACH("root_motion", anim_character_root_motion(crowd, characters[i], &motion));
    TIME_EACH("bounds", anim_character_bounds(crowd, characters[i], &bounds));
    TIME_EACH("joints", anim_character_joints(crowd, characters[i], &last, 1, &matrix, 1, &count));
    TIME_EACH("palette", anim_character_palette(crowd, characters[i], palettes, palette_length, &count));
    TIME("retake", must(anim_snapshot_retake(crowd, snapshot)));
    TIME("restore", must(anim_snapshot_restore(crowd, snapshot)));

    free(palettes), free(characters);
    must(anim_snapshot_free(snapshot)), must(anim_crowd_free(crowd));
    must(anim_graph_free(graph)), must(anim_model_free(model));
}
