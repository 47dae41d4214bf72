//! The `torus-life` program.

fn main() -> std::process::ExitCode {
    quiet_mesa();
    torus_life::run_command_line()
}

/// Outside a desktop session, a Vulkan layer of Mesa's prints errors about a Wayland display that nobody
/// asked for. All that the layer does is put the adapters in order, and we do that ourselves.
fn quiet_mesa() {
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread has been started yet.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
}
