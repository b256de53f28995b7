//! This changes the process's folder, so it has a process to itself.

mod common;

use common::{actor, actor_path, judge};
use gridjump_judge::{Cases, Judgement, Metadata, Program, Rules, Verdict};

#[test]
fn a_command_may_start_with_dot_slash() {
    std::env::set_current_dir(actor_path().parent().unwrap()).unwrap();
    let lines = ["./actor say:7", "./actor \"say:7\""].map(|it| Program::command_line(it).unwrap());
    for program in lines.iter().chain([&actor("say:7")]) {
        let judgement = judge(&Metadata::default().rules, program, b"", Some("7")).unwrap();
        assert_eq!(judgement.verdict, Verdict::Accepted, "{program}");
    }
}
