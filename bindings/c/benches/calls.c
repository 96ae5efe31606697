// Times a crowd's frame and each per-character call, on one thread. Characters take the models in turn, or else the
// mannequin, and each loops one of its model's clips.
//
//   calls [-n COUNT] [-c] [-f] [MODEL...]
//
// -c first replaces half of the crowd, twenty times over. -f times only the frame.
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "anim.h"

enum { ROUNDS = 101 };

typedef struct {
    AnimModel model;
    AnimModelInfo info;
    AnimGraph graph;
} Kind;

static AnimCrowd crowd;
static AnimCharacter *characters;
static AnimMatrix *palettes;
static float *curves;
static size_t size = 10000, palette_room, curve_room, count;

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

// Prints the median time of a statement, over the number of characters. A few are run many times between looks at the clock.
#define TIME(name, ...)                                                                                                \
    do {                                                                                                               \
        const size_t passes = (999 + size) / size;                                                                     \
        double times[ROUNDS];                                                                                          \
        for (int round = 0; round < ROUNDS; round++) {                                                                 \
            double start = nanoseconds();                                                                              \
            for (size_t pass = 0; pass < passes; pass++) __VA_ARGS__;                                                  \
            times[round] = (nanoseconds() - start) / (passes * size);                                                  \
        }                                                                                                              \
        qsort(times, ROUNDS, sizeof *times, compare);                                                                  \
        printf("%-12s %7.1f ns\n", name, times[ROUNDS / 2]);                                                           \
    } while (0)
#define TIME_EACH(name, ...) TIME(name, for (size_t i = 0; i < size; i++) must(__VA_ARGS__))

static Kind load(const char *path) {
    Kind kind;
    must(path ? anim_model_load(path, &kind.model) : anim_model_mannequin(&kind.model));
    must(anim_model_info(kind.model, &kind.info));
    must(anim_graph_parse(kind.model, "(parameters: {\"gait\": Float(0)}, output: Fade())", &kind.graph));
    return kind;
}

static AnimCharacter spawn(const Kind *kind) {
    const size_t number = rand() % kind->info.clip_count;
    AnimCharacter character;
    AnimClipInfo clip;
    AnimFade fade;
    uint32_t request;
    must(anim_model_clip(kind->model, number, &clip));
    must(anim_fade_defaults(&fade));
    fade.seconds = 0, fade.start = clip.seconds * rand() / RAND_MAX, fade.playback = ANIM_PLAYBACK_LOOP;
    must(anim_crowd_spawn(crowd, kind->graph, &character));
    must(anim_character_fade_by_number(crowd, character, number, &fade, &request));
    return character;
}

// Scatters the graphs in memory, and leaves the list in another order than the crowd's own.
static void churn(const Kind *kinds, size_t kind_count) {
    for (int round = 0; round < 20; round++) {
        for (size_t i = 0; i < size; i++) {
            const size_t other = rand() % (i + 1);
            const AnimCharacter moved = characters[other];
            characters[other] = characters[i], characters[i] = moved;
        }
        for (size_t i = size / 2; i < size; i++) must(anim_crowd_despawn(crowd, characters[i]));
        for (size_t i = size / 2; i < size; i++) characters[i] = spawn(&kinds[i % kind_count]);
    }
}

static void frame(void) {
    size_t curve_count;
    must(anim_crowd_advance(crowd, 1.0 / 60));
    must(anim_crowd_palettes_and_curves(crowd, characters, size, palettes, palette_room, &count, curves, curve_room,
                                        &curve_count));
}

static void time_calls(uint32_t joint) {
    const AnimMatrix place = {{{1, 0, 0, 5}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    AnimMatrix matrix;
    AnimTransform motion;
    AnimBounds bounds;
    AnimSnapshot snapshot;
    must(anim_snapshot_new(crowd, &snapshot));
    TIME_EACH("world", anim_character_world(crowd, characters[i], &matrix));
    TIME_EACH("set_world", anim_character_set_world(crowd, characters[i], &place));
    TIME_EACH("set_float", anim_character_set_float(crowd, characters[i], "gait", (float)round));
    TIME_EACH("root_motion", anim_character_root_motion(crowd, characters[i], &motion));
    TIME_EACH("bounds", anim_character_bounds(crowd, characters[i], &bounds));
    TIME_EACH("joints", anim_character_joints(crowd, characters[i], &joint, 1, &matrix, 1, &count));
    TIME_EACH("palette", anim_character_palette(crowd, characters[i], palettes, palette_room, &count));
    TIME("retake", must(anim_snapshot_retake(crowd, snapshot)));
    TIME("restore", must(anim_snapshot_restore(crowd, snapshot)));
    must(anim_snapshot_free(snapshot));
}

static size_t larger(size_t a, size_t b) { return a > b ? a : b; }

int main(int argc, char **argv) {
    bool churns = false, times_calls = true;
    for (int option; (option = getopt(argc, argv, "n:cf")) != -1;) {
        switch (option) {
        case 'n': size = larger(1, strtoul(optarg, NULL, 10)); break;
        case 'c': churns = true; break;
        case 'f': times_calls = false; break;
        default: return 2;
        }
    }
    const size_t kind_count = larger(1, argc - optind);
    Kind kinds[kind_count];
    size_t joint_count = SIZE_MAX;
    for (size_t i = 0; i < kind_count; i++) {
        kinds[i] = load(argv[optind + i]);
        palette_room = larger(palette_room, size * kinds[i].info.palette_length);
        curve_room = larger(curve_room, size * kinds[i].info.curve_count);
        if (kinds[i].info.joint_count < joint_count) joint_count = kinds[i].info.joint_count;
    }
    characters = calloc(size, sizeof *characters);
    palettes = calloc(palette_room, sizeof *palettes);
    curves = calloc(curve_room, sizeof *curves);
    must(anim_crowd_new(&crowd));
    must(anim_crowd_set_threads(crowd, 1));
    for (size_t i = 0; i < size; i++) characters[i] = spawn(&kinds[i % kind_count]);
    if (churns) churn(kinds, kind_count);

    TIME("frame", frame());
    if (times_calls) time_calls((uint32_t)joint_count - 1);

    free(curves), free(palettes), free(characters);
    must(anim_crowd_free(crowd));
    for (size_t i = 0; i < kind_count; i++) must(anim_graph_free(kinds[i].graph)), must(anim_model_free(kinds[i].model));
}
