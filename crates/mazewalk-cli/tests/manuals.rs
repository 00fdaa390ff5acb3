//! The completions and the manual page.

use std::process::Command;

fn printed(args: &[&str]) -> String {
    String::from_utf8(Command::new(env!("CARGO_BIN_EXE_mazewalk")).args(args).output().unwrap().stdout).unwrap()
}

#[cfg(unix)]
#[test]
fn bash_completes_commands_and_their_own_options() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("script"), printed(&["completions", "bash"])).unwrap();
    for (typed, offered) in
        [("al", "all"), ("all --imp", "--improving"), ("maze --lon", "--longest"), ("show --lon", "")]
    {
        let words: Vec<&str> = typed.split(' ').collect();
        let (count, last) = (words.len(), words[words.len() - 1]);
        let call = format!(
            ". ./script; COMP_WORDS=(mazewalk {typed}); COMP_CWORD={count}; _mazewalk mazewalk {last}; echo $COMPREPLY"
        );
        let output = Command::new("bash").current_dir(&folder).args(["-c", &call]).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout).trim(), offered, "{typed}");
    }
}

#[test]
fn zsh_is_told_of_the_default_command() {
    assert!(printed(&["completions", "zsh"]).contains("words[1]=(mazewalk solve)"));
}

#[test]
fn the_manual_page_has_every_option_of_the_help() {
    let (page, help) = (printed(&["man"]).replace("\\-", "-"), printed(&["--help"]));
    let options: Vec<&str> = help.split_whitespace().filter(|word| word.starts_with("--")).collect();
    assert!(options.len() > 60);
    for option in options {
        assert!(page.contains(option.trim_end_matches(|c: char| !c.is_alphabetic())), "{option}");
    }
}
