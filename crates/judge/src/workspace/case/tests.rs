use rstest::rstest;

use super::*;

/// Finds the cases among these files, each of which holds its own name.
fn find(files: &str) -> Result<(String, String)> {
    let folder = tempfile::tempdir()?;
    for file in files.split(' ') {
        let path = folder.path().join(file);
        fs::create_dir_all(path.parent().unwrap())?;
        fs::write(path, file)?;
    }
    let found = Cases::find(folder.path(), &[])?;
    let show = |case: &Case| match &case.answer {
        Some(answer) => format!("{}>{}", case.name, fs::read_to_string(answer).unwrap()),
        None => case.name.clone(),
    };
    Ok((found.list.iter().map(show).collect::<Vec<_>>().join(" "), found.warnings.join("\n")))
}

#[rstest]
#[case::ours("t10.in t10.ans t2.in t2.out v1.5.in v1.5.out", "t2>t2.out t10>t10.ans v1.5>v1.5.out")]
#[case::beside_a_program("sum sum.cpp sum.in sum.out", "sum>sum.out")]
#[case::no_answer("x.in README.md", "x")]
#[case::inputs_alone("in/0000.txt in/a.txt seeds.txt src/lib.rs", "in/0000.txt in/a.txt")]
#[case::numbered_inputs_alone("input1.txt input2 README.md", "input1.txt input2")]
#[case::subfolders("secret/g1/2.in secret/g1/2.ans", "secret/g1/2>secret/g1/2.ans")]
#[case::marked_folders("in/x.txt out/x.txt", "in/x.txt>out/x.txt")]
#[case::marked_twice("in/x.in out/x.out", "in/x>out/x.out")]
#[case::marked_twice_in_full("input/input0 output/output0", "input/input0>output/output0")]
#[case::one_of_two_marks("in/input1.txt out/input1.txt", "in/input1.txt>out/input1.txt")]
#[case::added_extension("01 01.a 02 02.a", "01>01.a 02>02.a")]
#[case::added_word("1.txt 1_ans.txt", "1.txt>1_ans.txt")]
#[case::numbered("in1.txt ans1.txt", "in1.txt>ans1.txt")]
#[case::capitals("I.1 O.1 B.IN B.OUT", "B>B.OUT I.1>O.1")]
#[case::humps("bigInput.txt bigOutput.txt", "bigInput.txt>bigOutput.txt")]
#[case::mark_in_the_middle("t.in.1a t.out.1a", "t.in.1a>t.out.1a")]
#[case::task_letters("a_in0 a_out0 i_in0 i_out0", "a_in0>a_out0 i_in0>i_out0")]
#[case::letters_as_names("a.in a.out i.in o.in o.out", "a>a.out i o>o.out")]
#[case::letters_in_folders("in/a in/i out/a out/i", "in/a>out/a in/i>out/i")]
#[case::marks_as_names("in.in in.out out.in out.out", "in>in.out out>out.out")]
#[case::marks_within_names(
    "answer-in-range.in answer-in-range.out",
    "answer-in-range>answer-in-range.out"
)]
#[case::hidden("._1.in .git/2.in __MACOSX/3.in built/CACHEDIR.TAG built/4.in", "")]
#[case::not_ascii("예제-in1 예제-out1", "예제-in1>예제-out1")]
fn pairs_without_a_warning(#[case] files: &str, #[case] cases: &str) {
    assert_eq!(find(files).unwrap(), (cases.to_owned(), String::new()));
}

#[rstest]
#[case::lone_answer("1.in 1.out orphan.out", "1>1.out", "partner: orphan.out")]
#[case::lone_input("in/1.txt 2.in 2.out", "2>2.out", "partner: in/1.txt")]
#[case::last_output("1.in 1.out 1.ans", "1>1.ans", "1.ans and 1.out differ")]
fn warns(#[case] files: &str, #[case] cases: &str, #[case] warning: &str) {
    let (found, warnings) = find(files).unwrap();
    assert_eq!(found, cases);
    assert!(warnings.contains(warning), "{warnings}");
}

#[rstest]
fn an_ambiguous_pairing_is_an_error(
    #[values("in1 out1 output1", "in1 input1 out1", "01 01.a 01.out", "1.in 1.out 1.a")]
    files: &str,
) {
    assert!(find(files).unwrap_err().to_string().contains("could go with"));
}

#[test]
fn the_folder_itself_may_mark_its_files_as_inputs() {
    let scratch = tempfile::tempdir().unwrap();
    for (folder, count) in [("in", 1), ("notes", 0)] {
        let folder = scratch.path().join(folder);
        fs::create_dir(&folder).unwrap();
        fs::write(folder.join("0000.txt"), "").unwrap();
        assert_eq!(Cases::find(&folder, &[]).unwrap().list.len(), count);
    }
}

#[test]
fn a_last_output_that_was_right_draws_no_warning() {
    let folder = tempfile::tempdir().unwrap();
    for (file, text) in [("1.in", ""), ("1.ans", "7\n"), ("1.out", "7\r\n")] {
        fs::write(folder.path().join(file), text).unwrap();
    }
    assert!(Cases::find(folder.path(), &[]).unwrap().warnings.is_empty());
}

#[cfg(unix)]
#[test]
fn a_link_back_up_is_not_followed() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("1.in"), "").unwrap();
    std::os::unix::fs::symlink(".", folder.path().join("again")).unwrap();
    assert_eq!(Cases::find(folder.path(), &[]).unwrap().list.len(), 1);
}
