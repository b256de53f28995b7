fn main() -> std::process::ExitCode {
    grid_core::run(boj_14714::parse, boj_14714::solve)
}
