fn main() -> std::process::ExitCode {
    cropmark::run(std::env::args_os())
}
