# A scripted agent that takes four seconds to write the file named after its task.
read -r brief
[[ $brief =~ \"task\":\{\"id\":\"([^\"]+) ]] && task=${BASH_REMATCH[1]}
write="\"tool\":\"Write\",\"file_path\":\"$task\""
if [[ $brief == *'"phase":"propose"'* ]]; then
  echo "{\"type\":\"proposal\",\"proposed_actions\":[{$write}]}"
  exit
fi
echo "{\"type\":\"action\",$write}"
read -r _
sleep 4
echo >"$task"
echo "{\"type\":\"report\",\"status\":\"PASS\",\"files_created\":[\"$task\"],\"validation\":{\"command\":\"sleep 4\",\"output\":\"ok\"}}"
