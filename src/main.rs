//! The command. It is in the library, so that the Python package brings it too.

fn main() -> std::process::ExitCode {
    wirelab::cli::main(std::env::args_os()).into()
}
