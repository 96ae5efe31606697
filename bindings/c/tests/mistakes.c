// Each mistake that a caller can make gets its status and message, and changes nothing.
#include <pthread.h>

#include "support.h"

static void handles_are_stale_once_freed_and_fit_one_kind(void) {
    World world = world_of(slider(), NULL), other = world_of(slider(), NULL);
    AnimModelInfo info;
    FAILS(BAD_HANDLE, "0 is no model", anim_model_info(0, &info));
    FAILS(BAD_HANDLE, "is no model", anim_model_free(world.crowd));
    FAILS(BAD_HANDLE, "is no crowd", anim_crowd_advance(world.hero, 1));
    FAILS(BAD_HANDLE, "is no snapshot", anim_snapshot_restore(world.crowd, other.crowd));
    FAILS(BAD_HANDLE, "is no character of this crowd", anim_character_play(world.crowd, other.hero, "slider"));
    end(other);
    World heir = world_of(slider(), NULL);
    FAILS(BAD_HANDLE, "has been freed", anim_model_free(other.model));
    FAILS(BAD_HANDLE, "is no graph", anim_crowd_spawn(world.crowd, other.graph, &other.hero));
    FAILS(BAD_HANDLE, "is no crowd", anim_crowd_free(other.crowd));
    end(heir);

    // A character outlives its model and its graph.
    OK(anim_model_free(world.model));
    OK(anim_graph_free(world.graph));
    OK(anim_character_play(world.crowd, world.hero, "slider"));
    OK(anim_crowd_despawn(world.crowd, world.hero));
    FAILS(BAD_HANDLE, "despawned", anim_crowd_despawn(world.crowd, world.hero));
    OK(anim_crowd_free(world.crowd));
}

// The leak checker would find any object that these made before failing.
static void null_pointers_are_named(void) {
    World world = world_of(slider(), NULL);
    const char *files[] = {NULL};
    AnimModel model;
    AnimMatrix palette[3];
    AnimFade fade;
    size_t count;
    uint64_t before, after;
    OK(anim_crowd_state_hash(world.crowd, &before));
    OK(anim_fade_defaults(&fade));
    FAILS(NULL_POINTER, "`path` is null", anim_model_load(NULL, &model));
    FAILS(NULL_POINTER, "`model` is null", anim_model_load("tests/slider.bvh", NULL));
    FAILS(NULL_POINTER, "`options`", anim_model_load_with("tests/slider.bvh", NULL, &model));
    FAILS(NULL_POINTER, "`clip_files`", anim_model_load_with("x", &(AnimLoadOptions){.clip_file_count = 1}, &model));
    FAILS(NULL_POINTER, "`clip_file`",
          anim_model_load_with("x", &(AnimLoadOptions){.clip_files = files, .clip_file_count = 1}, &model));
    FAILS(NULL_POINTER, "`bytes`", anim_model_load_bytes(NULL, 8, &(AnimLoadOptions){0}, &model));
    FAILS(NULL_POINTER, "`model`", anim_model_mannequin(NULL));
    FAILS(NULL_POINTER, "`graph`", anim_graph_from_model(world.model, NULL));
    FAILS(NULL_POINTER, "`graph`", anim_graph_parse(world.model, "(output: Pose)", NULL));
    FAILS(NULL_POINTER, "`crowd`", anim_crowd_new(NULL));
    FAILS(NULL_POINTER, "`character`", anim_crowd_spawn(world.crowd, world.graph, NULL));
    FAILS(NULL_POINTER, "`snapshot`", anim_snapshot_new(world.crowd, NULL));
    FAILS(NULL_POINTER, "`name`", anim_character_fire(world.crowd, world.hero, NULL));
    FAILS(NULL_POINTER, "`request`", anim_character_fade_with(world.crowd, world.hero, "slider", &fade, NULL));
    FAILS(NULL_POINTER, "`world`", anim_character_set_world(world.crowd, world.hero, NULL));
    FAILS(NULL_POINTER, "`characters`", anim_crowd_palettes(world.crowd, NULL, 1, palette, 3, &count));
    FAILS(NULL_POINTER, "`palettes`", anim_crowd_palettes(world.crowd, &world.hero, 1, NULL, 3, &count));
    FAILS(NULL_POINTER, "`count`", anim_crowd_palettes(world.crowd, &world.hero, 1, palette, 3, NULL));
    OK(anim_crowd_palettes(world.crowd, NULL, 0, NULL, 0, &count));
    OK(anim_crowd_state_hash(world.crowd, &after));
    CHECK(count == 0 && after == before);
    end(world);
}

static void a_short_buffer_is_left_alone_and_told_the_size(void) {
    World world = world_of(slider(), NULL);
    AnimMatrix palette[3] = {{{{7}}}};
    AnimCharacter list[] = {world.hero, 12345};
    size_t count;
    FAILS(SHORT_BUFFER, "`palettes` has room for 2, but needs it for 3",
          anim_crowd_palettes(world.crowd, list, 1, palette, 2, &count));
    CHECK(count == 3);
    FAILS(BAD_HANDLE, "12345", anim_crowd_palettes(world.crowd, list, 2, palette, 3, &count));
    FAILS(SHORT_BUFFER, "`matrices`",
          anim_character_joints(world.crowd, world.hero, (uint32_t[]){0, 1}, 2, palette, 1, &count));
    CHECK(count == 2 && palette[0].rows[0][0] == 7);
    FAILS(SHORT_BUFFER, "`transforms`", anim_character_pose(world.crowd, world.hero, NULL, 0, &count));
    CHECK(count == 3);
    FAILS(BAD_ARGUMENT, "cannot hold", anim_character_palette(world.crowd, world.hero, palette, SIZE_MAX, &count));
    end(world);
}

static void bad_files_say_where(void) {
    AnimModel model = slider(), untouched = 7;
    AnimGraph graph;
    FAILS(BAD_FILE, "missing.glb: cannot read", anim_model_load("missing.glb", &untouched));
    FAILS(BAD_FILE, "none of the formats", anim_model_load_bytes("junk", 4, &(AnimLoadOptions){0}, &untouched));
    CHECK(untouched == 7);
    FAILS(BAD_FILE, "missing.ron: cannot read", anim_graph_load(model, "missing.ron", &graph));
    FAILS(BAD_FILE, "not a regular file", anim_graph_load(model, "tests", &graph));
    FAILS(BAD_FILE, "tests/slider.bvh: line 1", anim_graph_load(model, "tests/slider.bvh", &graph));
    FAILS(BAD_FILE, "line 2, column 6: there is no clip named `slidr`; the nearest is `slider`",
          anim_graph_parse(model, "(output:\nClip(\"slidr\"))", &graph));
    OK(anim_model_free(model));
}

static void bad_values_are_refused(void) {
    World world = world_of(slider(), "(parameters: {\"speed\": Float(0)}, output: Fade(play: \"roll\"),"
                                     " clips: {\"roll\": (from: \"slider\", blocking: true)})");
    AnimCrowd crowd = world.crowd;
    AnimCharacter hero = world.hero;
    AnimMatrix matrix = {{{0}}};
    AnimFade fade;
    AnimHit hit;
    uint32_t request;
    size_t count;
    FAILS(UNKNOWN_NAME, "the nearest is `speed`", anim_character_set_float(crowd, hero, "sped", 1));
    FAILS(BAD_ARGUMENT, "is a float, not a bool", anim_character_set_bool(crowd, hero, "speed", true));
    FAILS(BAD_ARGUMENT, "not finite", anim_character_set_float(crowd, hero, "speed", NAN));
    FAILS(BAD_ARGUMENT, "not UTF-8", anim_character_fire(crowd, hero, "\xff"));
    FAILS(BAD_ARGUMENT, "turn time back", anim_crowd_advance(crowd, -1));
    FAILS(BAD_ARGUMENT, "1e300 s is not a usable time", anim_crowd_advance(crowd, 1e300));
    FAILS(BAD_ARGUMENT, "1e30 is not a usable rate", anim_character_set_time_scale(crowd, hero, 1e30f));
    FAILS(BAD_ARGUMENT, "NaN", anim_crowd_advance(crowd, NAN));
    FAILS(BAD_ARGUMENT, "NaN", anim_character_fade(crowd, hero, "slider", NAN));
    FAILS(BAD_ARGUMENT, "flattens", anim_character_set_world(crowd, hero, &matrix));
    FAILS(BAD_ARGUMENT, "no joint 3, only 3", anim_character_joints(crowd, hero, (uint32_t[]){3}, 1, &matrix, 1, &count));
    FAILS(BAD_ARGUMENT, "no part 0", anim_model_indices(world.model, 0, NULL, 0, &count));
    FAILS(BAD_ARGUMENT, "no shape 9", anim_crowd_cast_rays(crowd, &hero, 1, 9, NULL, 0, NULL, 0, &count));
    FAILS(BAD_ARGUMENT, "cannot be 0.0 long",
          anim_crowd_cast_rays(crowd, &hero, 1, 0, &(AnimRay){.direction = {0, 0, 1}}, 1, &hit, 1, &count));
    FAILS(BAD_ARGUMENT, "0 threads", anim_crowd_set_threads(crowd, 0));

    OK(anim_fade_defaults(&fade));
    FAILS(BLOCKED, "is blocking", anim_character_fade_with(crowd, hero, "slider", &fade, &request));
    fade.is_forced = true, fade.playback = 4;
    FAILS(BAD_ARGUMENT, "no playback 4", anim_character_fade_with(crowd, hero, "slider", &fade, &request));
    fade.playback = ANIM_PLAYBACK_PING_PONG;
    OK(anim_character_fade_with(crowd, hero, "slider", &fade, &request));
    end(world);

    world = world_of(slider(), "(output: Blend(inputs: [Fade(), Fade()]))");
    FAILS(BAD_ARGUMENT, "several `Fade` nodes", anim_character_play(world.crowd, world.hero, "slider"));
    end(world);
}

static void a_snapshot_outlives_all_that_it_was_made_from(void) {
    World world = world_of(slider(), NULL);
    AnimSnapshot snapshot;
    AnimMatrix base;
    size_t count;
    OK(anim_character_play(world.crowd, world.hero, "slider"));
    OK(anim_snapshot_new(world.crowd, &snapshot));
    end(world);
    FAILS(BAD_HANDLE, "is no crowd", anim_snapshot_restore(world.crowd, snapshot));
    OK(anim_crowd_new(&world.crowd));
    OK(anim_snapshot_restore(world.crowd, snapshot));
    OK(anim_snapshot_free(snapshot));
    OK(anim_crowd_advance(world.crowd, 0.25));
    OK(anim_character_joints(world.crowd, world.hero, (uint32_t[]){0}, 1, &base, 1, &count));
    AT(base, 0.5, 0, 0);
    OK(anim_crowd_free(world.crowd));
}

static void *take_64_steps(void *shared) {
    const World *world = shared;
    for (int step = 0; step < 64; step++) {
        AnimCharacter extra;
        OK(anim_crowd_spawn(world->crowd, world->graph, &extra));
        OK(anim_crowd_advance(world->crowd, 1.0 / 256));
        OK(anim_crowd_despawn(world->crowd, extra));
        FAILS(BAD_HANDLE, "despawned", anim_crowd_despawn(world->crowd, extra));
    }
    return NULL;
}

static void two_threads_share_a_crowd_and_keep_their_own_messages(void) {
    World world = world_of(slider(), "(output: Clip(\"slider\"))");
    pthread_t threads[2];
    FAILS(BAD_HANDLE, "7 is no graph", anim_graph_free(7));
    CHECK(!pthread_create(&threads[0], NULL, take_64_steps, &world));
    CHECK(!pthread_create(&threads[1], NULL, take_64_steps, &world));
    CHECK(!pthread_join(threads[0], NULL) && !pthread_join(threads[1], NULL));
    CHECK(strstr(anim_message(), "7 is no graph"));
    AT(joint(world, "base"), 1, 0, 0);
    end(world);
}

int main(void) {
    handles_are_stale_once_freed_and_fit_one_kind();
    null_pointers_are_named();
    a_short_buffer_is_left_alone_and_told_the_size();
    bad_files_say_where();
    bad_values_are_refused();
    a_snapshot_outlives_all_that_it_was_made_from();
    two_threads_share_a_crowd_and_keep_their_own_messages();
}
