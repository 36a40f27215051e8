//! Has cargo rebuild the binary when a file that it embeds is added or removed, and sizes its stack.

/// As on Linux and macOS. With the 1 MiB of Windows, the compiler would crash there on a shader that passes elsewhere.
const STACK_BYTES: u32 = 8 << 20;

fn main() {
    for folder in ["assets", "exercises", "shaders"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    let target = std::env::var("TARGET").unwrap_or_default();
    if target.ends_with("windows-msvc") {
        println!("cargo::rustc-link-arg-bins=/STACK:{STACK_BYTES}");
    } else if target.contains("windows") {
        println!("cargo::rustc-link-arg-bins=-Wl,--stack,{STACK_BYTES}");
    }
}
