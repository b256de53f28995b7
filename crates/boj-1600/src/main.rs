fn main() -> std::process::ExitCode {
    grid_core::run(boj_1600::parse, boj_1600::solve)
}
