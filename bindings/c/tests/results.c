// What the calls give, against values that are worked out by hand.
#include "support.h"

static const double HALF_ROOT_2 = 0.70710678;

static void a_model_describes_itself(void) {
    AnimModel model = slider();
    AnimModelInfo info;
    AnimJointInfo base, arm;
    AnimClipInfo clip;
    AnimSlot slots[3];
    size_t count;
    OK(anim_model_info(model, &info));
    CHECK(info.joint_count == 3 && info.clip_count == 1 && info.part_count == 0 && info.palette_length == 3);
    OK(anim_model_joint(model, 0, &base));
    OK(anim_model_joint(model, 1, &arm));
    SAYS(base.name, "base"), SAYS(arm.name, "arm");
    CHECK(base.parent == -1 && arm.parent == 0 && arm.rest.translation.y == 2 && arm.rest.rotation.w == 1);
    OK(anim_model_clip(model, 0, &clip));
    SAYS(clip.name, "slider"), NEAR(clip.seconds, 1);
    OK(anim_model_slots(model, slots, 3, &count));
    CHECK(slots[2].joint == 2), AT(slots[2].inverse_bind, 0, -3, 0);
    OK(anim_model_free(model));
}

static void loading_takes_options(void) {
    const char *more[] = {"tests/slider.bvh"}, *warning;
    AnimLoadOptions options = {.clip_files = more, .clip_file_count = 1, .converts_to_metres_y_up = true};
    AnimModel model;
    AnimModelInfo info;
    OK(anim_model_load_with("tests/slider.bvh", &options, &model));
    OK(anim_model_info(model, &info));
    CHECK(info.clip_count == 2);
    OK(anim_model_warning(model, 0, &warning));
    CHECK(strstr(warning, "does not tell its unit"));
    OK(anim_model_free(model));
}

static void a_clip_poses_joints_and_palettes(void) {
    World world = world_of(slider(), NULL);
    AnimMatrix palette[3], turned = {{{0, 0, 1, 10}, {0, 1, 0, 0}, {-1, 0, 0, 0}}};
    AnimTransform pose[3];
    AnimBounds bounds;
    size_t count;
    OK(anim_character_play(world.crowd, world.hero, "slider"));
    OK(anim_character_set_time_scale(world.crowd, world.hero, 0.5f));
    OK(anim_character_skip(world.crowd, world.hero, 0.25));
    OK(anim_crowd_advance(world.crowd, 0.5));
    AT(joint(world, "hand"), 1 - HALF_ROOT_2, 2 + HALF_ROOT_2, 0);
    OK(anim_character_pose(world.crowd, world.hero, pose, 3, &count));
    NEAR(pose[0].translation.x, 1), NEAR(pose[1].rotation.z, 0.382683), NEAR(pose[1].rotation.w, 0.923880);

    OK(anim_character_set_world(world.crowd, world.hero, &turned));
    AT(joint(world, "arm"), 10, 2, -1);
    OK(anim_character_bounds(world.crowd, world.hero, &bounds));
    CHECK(bounds.min.x > 0 && bounds.min.x <= 10 && bounds.max.x >= 10 && bounds.max.y >= 2 + HALF_ROOT_2);
    OK(anim_character_palette(world.crowd, world.hero, palette, 3, &count));
    AT(palette[1], 1 + 2 * HALF_ROOT_2, 2 - 2 * HALF_ROOT_2, 0), NEAR(palette[1].rows[0][1], -HALF_ROOT_2);
    end(world);
}

static void a_fade_blends_and_reports_its_request(void) {
    World world = world_of(slider(), "(clips: {\"late\": (from: \"slider\", range: (0.5, 1))}, nodes: {\"deck\": Fade()},"
                                     " output: \"deck\")");
    AnimFade fade;
    AnimEvent event;
    uint32_t request;
    OK(anim_character_fade(world.crowd, world.hero, "slider", 0));
    OK(anim_crowd_advance(world.crowd, 0));
    OK(anim_fade_defaults(&fade));
    fade.node = "deck", fade.seconds = 0.4, fade.start = 0.1, fade.rate = 0.5f, fade.playback = ANIM_PLAYBACK_ONCE;
    OK(anim_character_fade_with(world.crowd, world.hero, "late", &fade, &request));
    OK(anim_crowd_advance(world.crowd, 0.2));
    event_of(world, ANIM_EVENT_KIND_CLIP_CHANGED, &event);
    SAYS(event.name, "slider"), SAYS(event.node, "deck");
    AT(joint(world, "base"), (0.4 + 1.4) / 2, 0, 0);
    OK(anim_crowd_advance(world.crowd, 0.7));
    event_of(world, ANIM_EVENT_KIND_COMPLETED, &event);
    CHECK(request == 2 && event.number == 2 && event.character == world.hero), NEAR(event.seconds, 0.6);
    end(world);
}

static void parameters_drive_a_state_machine(void) {
    World world = world_of(
        slider(), "(parameters: {\"at\": Float(0), \"armed\": Bool(false), \"weapon\": Integer(0), \"go\": Trigger},"
                  " nodes: {\"brain\": StateMachine(states: {\"rest\": Pose, \"held\": Play(clip: \"slider\", position: \"at\")},"
                  " transitions: [(to: \"held\", on: \"go\", when: [True(\"armed\"), Equal(\"weapon\", -3)], by: Cut)])},"
                  " output: \"brain\")");
    const char *state;
    AnimEvent event;
    OK(anim_character_set_float(world.crowd, world.hero, "at", 0.75f));
    OK(anim_character_set_bool(world.crowd, world.hero, "armed", true));
    OK(anim_character_fire(world.crowd, world.hero, "go"));
    OK(anim_crowd_advance(world.crowd, 0.1));
    OK(anim_character_state(world.crowd, world.hero, "brain", &state));
    SAYS(state, "rest");
    OK(anim_character_set_integer(world.crowd, world.hero, "weapon", -3));
    OK(anim_crowd_advance(world.crowd, 0.1));
    event_of(world, ANIM_EVENT_KIND_STATE_ENTERED, &event);
    SAYS(event.name, "held"), SAYS(event.node, "brain"), SAYS(state, "rest");
    AT(joint(world, "base"), 1.5, 0, 0);
    end(world);
}

static const char *const TRAVELLER =
    "(clips: {\"slider\": (root_motion: (joint: \"base\"), markers: [(name: \"swing\", at: 0.5, until: 0.9),"
    " (name: \"click\", at: 0.25, payload: {\"gain\": 0.5, \"loud\": true, \"file\": \"click.ogg\"})])},"
    " output: Clip(\"slider\"), root_motion: true)";

static void a_step_gives_markers_and_root_motion(void) {
    World world = world_of(slider(), TRAVELLER);
    AnimEvent event;
    AnimTransform motion;
    AnimMatrix place;
    const char *file;
    double number;
    OK(anim_crowd_advance(world.crowd, 0.6));
    size_t click = event_of(world, ANIM_EVENT_KIND_MARKER, &event);
    SAYS(event.name, "click"), NEAR(event.seconds, 0.25), NEAR(event.weight, 1);
    OK(anim_crowd_event_number(world.crowd, click, "gain", &number));
    CHECK(number == 0.5);
    OK(anim_crowd_event_number(world.crowd, click, "loud", &number));
    CHECK(number == 1);
    OK(anim_crowd_event_text(world.crowd, click, "file", &file));
    SAYS(file, "click.ogg");
    FAILS(BAD_ARGUMENT, "`file` is text", anim_crowd_event_number(world.crowd, click, "file", &number));
    FAILS(UNKNOWN_NAME, "no `pitch`", anim_crowd_event_text(world.crowd, click, "pitch", &file));

    OK(anim_character_root_motion(world.crowd, world.hero, &motion));
    NEAR(motion.translation.x, 1.2), NEAR(motion.rotation.w, 1), AT(joint(world, "base"), 0, 0, 0);
    OK(anim_character_follow_root_motion(world.crowd, world.hero));
    OK(anim_character_world(world.crowd, world.hero, &place));
    AT(place, 1.2, 0, 0);

    OK(anim_crowd_despawn(world.crowd, world.hero));
    OK(anim_crowd_advance(world.crowd, 0));
    event_of(world, ANIM_EVENT_KIND_RANGE_ENDED, &event);
    SAYS(event.name, "swing"), CHECK(event.character == world.hero);
    end(world);
}

static void a_snapshot_brings_back_characters_and_places(void) {
    World world = world_of(slider(), TRAVELLER);
    AnimSnapshot snapshot;
    AnimCharacter late, later;
    uint64_t before, after;
    size_t count;
    OK(anim_snapshot_new(world.crowd, &snapshot));
    OK(anim_crowd_advance(world.crowd, 0.5));
    OK(anim_character_follow_root_motion(world.crowd, world.hero));
    OK(anim_snapshot_retake(world.crowd, snapshot));
    OK(anim_crowd_state_hash(world.crowd, &before));

    OK(anim_crowd_advance(world.crowd, 0.45));
    OK(anim_crowd_despawn(world.crowd, world.hero));
    OK(anim_crowd_spawn(world.crowd, world.graph, &late));
    OK(anim_crowd_state_hash(world.crowd, &after));
    CHECK(after != before);

    OK(anim_snapshot_restore(world.crowd, snapshot));
    OK(anim_crowd_state_hash(world.crowd, &after));
    CHECK(after == before), AT(joint(world, "hand"), 1 - HALF_ROOT_2, 2 + HALF_ROOT_2, 0);
    OK(anim_crowd_events(world.crowd, NULL, 0, &count));
    OK(anim_crowd_spawn(world.crowd, world.graph, &later));
    FAILS(BAD_HANDLE, "rolled back", anim_crowd_despawn(world.crowd, late));
    OK(anim_snapshot_free(snapshot));
    end(world);
}

static void a_list_of_mixed_characters_is_packed_in_order(void) {
    World world = world_of(slider(), "(output: Clip(\"slider\"))");
    AnimModel figure = mannequin();
    AnimGraph breather;
    AnimCharacter list[42];
    AnimMatrix palettes[40 * 3 + 2 * 22], alone[22];
    float curves[2], curve;
    const char *name;
    size_t count, curve_count;
    OK(anim_graph_parse(figure, "(output: Curves(input: Clip(\"Run\"), values: {\"breath\": 0.25}))", &breather));
    for (int i = 41; i >= 0; i--) {
        OK(anim_crowd_spawn(world.crowd, i % 41 ? world.graph : breather, &list[i]));
        OK(anim_character_skip(world.crowd, list[i], i / 50.0));
    }
    OK(anim_crowd_palettes_and_curves(world.crowd, list, 42, palettes, 164, &count, curves, 2, &curve_count));
    CHECK(count == 164 && curve_count == 2 && curves[0] == 0.25f && curves[1] == 0.25f);
    for (int i = 1; i <= 40; i++) {
        AT(palettes[22 + 3 * (i - 1)], i / 25.0, 0, 0);
    }
    OK(anim_character_palette(world.crowd, list[41], alone, 22, &count));
    CHECK(!memcmp(alone, palettes + 142, sizeof alone));
    AnimMatrix without_curves[164];
    OK(anim_crowd_palettes(world.crowd, list, 42, without_curves, 164, &count));
    CHECK(!memcmp(without_curves, palettes, sizeof palettes));
    OK(anim_character_curves(world.crowd, list[0], &curve, 1, &count));
    OK(anim_model_curve(figure, 0, &name));
    CHECK(curve == 0.25f), SAYS(name, "breath");
    OK(anim_graph_free(breather));
    OK(anim_model_free(figure));
    end(world);
}

static void ik_works_in_the_world(void) {
    World world = world_of(mannequin(),
                           "(nodes: {\"feet\": Feet(input: Pose, body: (hips: \"hips\", legs: ["
                           "(joints: [\"thigh.L\", \"shin.L\", \"foot.L\"], bend: (0, 0, 1))]), easing: 0),"
                           " \"reach\": TwoBone(input: \"feet\", limb: (joints: [\"upper_arm.L\", \"forearm.L\", \"hand.L\"],"
                           " bend: (0, 0, -1)))}, output: \"reach\")");
    AnimMatrix moved = {{{1, 0, 0, 5}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    OK(anim_character_set_world(world.crowd, world.hero, &moved));
    float ankle = joint(world, "foot.L").rows[1][3], wrist = joint(world, "hand.L").rows[1][3];
    OK(anim_character_set_target(world.crowd, world.hero, "reach", (AnimVec3){5.3f, 1.3f, 0.3f}));
    OK(anim_character_set_ground(world.crowd, world.hero, "feet", 0, (AnimVec3){5, 0.1f, 0}, (AnimVec3){0, 1, 0}));
    AT(joint(world, "hand.L"), 5.3, 1.3, 0.3), NEAR(joint(world, "foot.L").rows[1][3], ankle + 0.1);
    OK(anim_character_clear_target(world.crowd, world.hero, "reach"));
    OK(anim_character_clear_ground(world.crowd, world.hero, "feet", 0));
    NEAR(joint(world, "hand.L").rows[1][3], wrist), NEAR(joint(world, "foot.L").rows[1][3], ankle);
    FAILS(BAD_ARGUMENT, "takes no target", anim_character_clear_target(world.crowd, world.hero, "feet"));
    end(world);
}

// The triangle (0, 0, 0), (2, 0, 0), (0, 1, 0), on a node at Z = 1.
static const char SIGN[] =
    "<COLLADA xmlns='http://www.collada.org/2005/11/COLLADASchema' version='1.4.1'>"
    "<library_geometries><geometry id='sign'><mesh><source id='points'>"
    "<float_array id='xyz' count='9'>0 0 0 2 0 0 0 1 0</float_array>"
    "<technique_common><accessor source='#xyz' count='3' stride='3'/></technique_common></source>"
    "<vertices id='corners'><input semantic='POSITION' source='#points'/></vertices>"
    "<triangles count='1'><input semantic='VERTEX' source='#corners' offset='0'/><p>0 1 2</p></triangles>"
    "</mesh></geometry></library_geometries><library_visual_scenes><visual_scene id='scene'>"
    "<node name='post'><translate>0 0 1</translate><instance_geometry url='#sign'/></node>"
    "</visual_scene></library_visual_scenes><scene><instance_visual_scene url='#scene'/></scene></COLLADA>";

static void rays_hit_the_nearest_character(void) {
    AnimModel model;
    AnimVertex vertices[3];
    uint32_t indices[3];
    size_t count;
    OK(anim_model_load_bytes(SIGN, strlen(SIGN), &(AnimLoadOptions){0}, &model));
    OK(anim_model_vertices(model, 0, vertices, 3, &count));
    OK(anim_model_indices(model, 0, indices, 3, &count));
    AnimVertex second = vertices[indices[1]];
    CHECK(second.position.x == 2 && second.normal.z == 1 && second.slots[0] == 0 && second.weights[0] == 1);

    // The nearer is twice the size, and sheared so that its face is the plane Z = 2 + X / 2.
    World world = world_of(model, NULL);
    AnimCharacter both[2] = {world.hero};
    OK(anim_crowd_spawn(world.crowd, world.graph, &both[1]));
    OK(anim_character_set_world(world.crowd, both[1], &(AnimMatrix){{{2, 0, 0, 0}, {0, 2, 0, 0}, {1, 0, 2, 0}}}));
    AnimRay rays[3] = {
        {{1, 0.25f, 10}, {0, 0, -4}, INFINITY}, {{1, 0.25f, -10}, {0, 0, 1}, 20}, {{1, 0.25f, 10}, {0, 0, -1}, 1}};
    AnimHit hits[3];
    OK(anim_crowd_cast_rays(world.crowd, both, 2, ANIM_SHAPE_MESH, rays, 3, hits, 3, &count));
    CHECK(hits[0].character == both[1] && hits[1].character == both[0] && hits[2].character == 0);
    NEAR(hits[0].distance, 7.5), NEAR(hits[0].position.z, 2.5), NEAR(hits[1].distance, 11);
    NEAR(hits[0].normal.x, -1 / sqrt(5)), NEAR(hits[0].normal.z, 2 / sqrt(5)), NEAR(hits[1].normal.z, -1);
    OK(anim_crowd_cast_rays(world.crowd, both, 2, ANIM_SHAPE_CAPSULES, rays, 3, hits, 3, &count));
    CHECK(hits[0].character == both[1] && hits[0].distance > 1 && hits[0].distance <= 7.5f && hits[2].character == 0);

    // One with no mesh is passed over.
    OK(anim_model_load_bytes(SIGN, strlen(SIGN), &(AnimLoadOptions){.drops_meshes = true}, &model));
    World bare = world_of(model, NULL);
    OK(anim_crowd_spawn(world.crowd, bare.graph, &both[0]));
    for (uint32_t shape = ANIM_SHAPE_CAPSULES; shape <= ANIM_SHAPE_MESH; shape++) {
        OK(anim_crowd_cast_rays(world.crowd, both, 2, shape, rays, 3, hits, 3, &count));
        CHECK(hits[0].character == both[1] && hits[1].character == both[1]);
    }
    end(bare), end(world);
}

// Two animations, both without a name, hold a node at X = 1 and at X = 2.
static const char TWINS[] =
    "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"name\":\"box\"}],"
    "\"buffers\":[{\"byteLength\":28,\"uri\":\"data:application/octet-stream;base64,AACAPwAAgD8AAAAAAAAAAAAAAEAAAAAAAAAAAA==\"}],"
    "\"bufferViews\":[{\"buffer\":0,\"byteLength\":28}],\"accessors\":["
    "{\"bufferView\":0,\"componentType\":5126,\"count\":1,\"type\":\"SCALAR\",\"min\":[1],\"max\":[1]},"
    "{\"bufferView\":0,\"byteOffset\":4,\"componentType\":5126,\"count\":1,\"type\":\"VEC3\"},"
    "{\"bufferView\":0,\"byteOffset\":16,\"componentType\":5126,\"count\":1,\"type\":\"VEC3\"}],\"animations\":["
    "{\"samplers\":[{\"input\":0,\"output\":1}],"
    "\"channels\":[{\"sampler\":0,\"target\":{\"node\":0,\"path\":\"translation\"}}]},"
    "{\"samplers\":[{\"input\":0,\"output\":2}],"
    "\"channels\":[{\"sampler\":0,\"target\":{\"node\":0,\"path\":\"translation\"}}]}]}";

static void clips_with_no_names_play_by_number(void) {
    AnimModel model;
    AnimFade fade;
    uint32_t request;
    OK(anim_model_load_bytes(TWINS, strlen(TWINS), &(AnimLoadOptions){0}, &model));
    World world = world_of(model, NULL);
    OK(anim_fade_defaults(&fade));
    fade.seconds = 0;
    FAILS(UNKNOWN_NAME, "by its number", anim_character_play(world.crowd, world.hero, ""));
    for (size_t clip = 0; clip < 2; clip++) {
        OK(anim_character_fade_by_number(world.crowd, world.hero, clip, &fade, &request));
        AT(joint(world, "box"), 1 + clip, 0, 0);
    }
    FAILS(BAD_ARGUMENT, "no clip 2", anim_character_fade_by_number(world.crowd, world.hero, 2, &fade, &request));
    end(world);
}

static void a_skip_leaves_no_range_or_request_without_its_end(void) {
    World world = world_of(slider(), "(output: Fade(), clips: {\"slider\": (markers: ["
                                     "(name: \"hit\", at: 0.2, until: 0.4, payload: {\"damage\": 5}),"
                                     "(name: \"step\", at: 0.6, payload: {\"damage\": 7})])})");
    AnimSnapshot snapshot;
    AnimEvent event;
    AnimFade fade;
    uint32_t request;
    double damage;
    size_t count;
    OK(anim_fade_defaults(&fade));
    fade.seconds = 0.1;
    OK(anim_character_fade_by_number(world.crowd, world.hero, 0, &fade, &request));
    OK(anim_character_skip(world.crowd, world.hero, 2.3));
    OK(anim_crowd_advance(world.crowd, 0.01));
    event_of(world, ANIM_EVENT_KIND_COMPLETED, &event);
    CHECK(event.number == request);
    event_of(world, ANIM_EVENT_KIND_RANGE_BEGAN, &event);
    CHECK(anim_crowd_events(world.crowd, NULL, 0, &count) == ANIM_STATUS_SHORT_BUFFER && count == 2);

    OK(anim_character_skip(world.crowd, world.hero, 1.2));
    OK(anim_snapshot_new(world.crowd, &snapshot));
    for (int pass = 0; pass < 2; pass++) {
        OK(anim_crowd_advance(world.crowd, 0.2));
        OK(anim_crowd_event_number(world.crowd, event_of(world, ANIM_EVENT_KIND_RANGE_ENDED, &event), "damage", &damage));
        CHECK(damage == 5 && event.seconds == 0 && event.character == world.hero);
        OK(anim_crowd_event_number(world.crowd, event_of(world, ANIM_EVENT_KIND_MARKER, &event), "damage", &damage));
        CHECK(damage == 7);
        OK(anim_snapshot_restore(world.crowd, snapshot));
        FAILS(BAD_ARGUMENT, "no event 0", anim_crowd_event_number(world.crowd, 0, "damage", &damage));
    }
    OK(anim_snapshot_free(snapshot));
    end(world);
}

int main(void) {
    a_model_describes_itself();
    loading_takes_options();
    a_clip_poses_joints_and_palettes();
    a_fade_blends_and_reports_its_request();
    parameters_drive_a_state_machine();
    a_step_gives_markers_and_root_motion();
    a_snapshot_brings_back_characters_and_places();
    a_list_of_mixed_characters_is_packed_in_order();
    ik_works_in_the_world();
    rays_hit_the_nearest_character();
    clips_with_no_names_play_by_number();
    a_skip_leaves_no_range_or_request_without_its_end();
}
