//! The plugin in a headless app.

mod assets;
mod events;
mod game;
mod gltf;
mod motion;
mod playing;
mod pooling;
mod scene;
mod scenes;
