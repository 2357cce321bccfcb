# A scripted agent that prints 100 MB in lines of 100 bytes, over ten seconds. With the argument "quiet", it discards them.
read -r _
if [ "$1" = quiet ]; then exec 3>/dev/null; else exec 3>&1; fi
line=$(printf 'word %.0s' $(seq 20))
for _ in $(seq 10); do
  sleep 1 &
  yes "${line% }" | head -c 10000000 >&3
  wait
done
echo done >a
echo '{"type":"report","status":"PASS","summary":"Done.","validation":{"command":"true","output":"ok"}}'
