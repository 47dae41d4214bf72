//! The `torus-life` program.

fn main() -> std::process::ExitCode {
    torus_life::run_command_line()
}
