# Runs the real program, then goes where it asked: into a worktree, or out of one that is gone.
function __NAME__ --description 'git worktrees for many tasks at once'
    set -l file (command mktemp -t wt-cd.XXXXXX)
    WT_CD_FILE="$file" command __NAME__ $argv
    set -l code $status
    if test -n "$file"
        read -lz folder <$file
        command rm -f -- $file
        # In fish, a cd inside (...) would move the shell itself.
        if not status is-command-substitution; or not test -d $PWD
            test -d "$folder"; and cd $folder
        end
    end
    return $code
end

function __wt_complete___NAME__
    set -l typed (commandline -opc)[2..]
    set -l partial (commandline -ct)
    set -l flag (string match -r -- '^--[a-z-]+=' "$partial")
    if test -n "$flag"
        set -a typed (string trim -r -c = -- $flag)
        set partial (string replace -- $flag '' $partial)
    end
    set -l proposals (command __NAME__ complete -- $typed "$partial" 2>/dev/null)
    if set -q proposals[1]
        string join \n -- "$flag"$proposals
    else
        __fish_complete_path (commandline -ct)
    end
end
complete -c __NAME__ -e
complete -c __NAME__ -f -a '(__wt_complete___NAME__)'
