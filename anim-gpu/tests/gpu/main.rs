//! Every shader path, read back and compared with the CPU, and the bookkeeping that needs no driver.

mod batches;
mod devices;
mod errors;
mod evaluation;
mod history;
mod probe;
mod rigs;
mod shaders;
mod single;
mod skinning;
mod traffic;
