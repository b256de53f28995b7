fn main() -> std::process::ExitCode {
    grid_core::run(boj_1890::parse, boj_1890::solve)
}
