fn main() -> std::process::ExitCode {
    grid_core::run(boj_16173::parse, boj_16173::solve)
}
