/// Layout makes many small allocations on several threads, which system allocators are slow at.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cropmark::run(std::env::args_os())
}
