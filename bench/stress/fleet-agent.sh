# The fleet's stand-in agent. It notes each start in the file $1, and signs what it makes with its task and its name.
cat >/dev/null
echo "$OWL_TASK $OWL_STEP $OWL_ROLE" >>"$1"
folder=.owl/copies/$OWL_TASK
case "$OWL_STEP $OWL_ROLE" in
  'draft builder') printf '# Draft\n\n%s by %s\n' "$OWL_TASK" "$OWL_ACTOR" >"$folder/draft.md" ;;
  'answer builder') printf '<owl-artifact key="answer">\n# Answer\n\nTo %s\n</owl-artifact>\n' "$(tail -n 1 "$folder/draft.md")" ;;
  'answer judge') echo '{"verdict":"pass","confidence":"high","reviewed":["the answer"]}' ;;
  'code builder') echo "$OWL_TASK" >"$OWL_TASK.txt" ;;
esac
