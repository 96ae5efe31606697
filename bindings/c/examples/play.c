// Plays a model's first clip, fades to its second, and prints what happens.
//
//   play [MODEL]
#include <stdio.h>
#include <stdlib.h>

#include "anim.h"

static void must(AnimStatus status) {
    if (status != ANIM_STATUS_OK) {
        fprintf(stderr, "error: %s\n", anim_message());
        exit(1);
    }
}

int main(int argc, char **argv) {
    AnimModel model;
    AnimModelInfo info;
    AnimClipInfo first, second;
    must(argc > 1 ? anim_model_load(argv[1], &model) : anim_model_mannequin(&model));
    must(anim_model_info(model, &info));
    must(anim_model_clip(model, 0, &first));
    must(anim_model_clip(model, 1 % info.clip_count, &second));

    AnimGraph graph;
    AnimCrowd crowd;
    AnimCharacter hero;
    must(anim_graph_from_model(model, &graph));
    must(anim_crowd_new(&crowd));
    must(anim_crowd_spawn(crowd, graph, &hero));
    must(anim_character_play(crowd, hero, first.name));

    AnimMatrix *palette = malloc(info.palette_length * sizeof *palette);
    for (int frame = 0; frame < 120; frame++) {
        if (frame == 60) {
            must(anim_character_fade(crowd, hero, second.name, 0.25));
        }
        must(anim_crowd_advance(crowd, 1.0 / 60));

        AnimEvent events[64];
        size_t count;
        must(anim_crowd_events(crowd, events, 64, &count));
        for (size_t i = 0; i < count; i++) {
            if (*events[i].name) {
                printf("%.2f s: %s\n", frame / 60.0 + events[i].seconds, events[i].name);
            }
        }
        // A game would draw with this.
        must(anim_character_palette(crowd, hero, palette, info.palette_length, &count));
    }
    printf("%zu matrices a frame, from anim %s\n", info.palette_length, anim_version());

    free(palette);
    must(anim_crowd_free(crowd));
    must(anim_graph_free(graph));
    must(anim_model_free(model));
}
