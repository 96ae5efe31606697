//! The `anim` command.

fn main() -> std::process::ExitCode {
    anim_cli::main()
}
