# Waits for the end of its input, which means that the process that started it has died. Then it stops the session that
# the last line named, with that line's grace in seconds, and removes $folder. Descriptor 3 holds the folder's lock.
while read -r id seconds; do
	session=$id grace=$seconds
done

# Sets $groups to the session's process groups that have a live member, each with a minus before it.
list() {
	groups=
	if [ -r /proc/self/stat ]; then
		for file in /proc/[0-9]*/stat; do
			read -r stat <"$file" || continue
			set -- ${stat##*) } # state, parent, group, session, and in place 18 the number of threads
			[ "$4" = "$session" ] && { [ "$1" != Z ] || [ "${18}" -gt 1 ]; } && add "$3"
		done
	else
		kill -s 0 -- "-$session" && add "$session"
		for pid in $(pgrep -s "$session"); do
			add $(ps -o pgid= -p "$pid")
		done
	fi
	[ -n "$groups" ]
}

add() {
	case "$groups " in
	*" -$1 "*) ;;
	*) [ "$1" -gt 1 ] && groups="$groups -$1" ;;
	esac
}

# A list misses the child of a process that forks and exits while it is read, so an empty one is read again.
occupied() { list || list; }

if [ -n "$session" ] && occupied; then
	kill -s TERM -- $groups
	sleep "$grace" 3>&- &
	timer=$!
	while kill -s 0 "$timer" && occupied; do
		sleep 0.05
	done
	kill -s 0 "$timer" && kill "$timer"
	pause=0.05
	while occupied; do
		kill -s KILL -- $groups || pause=1 # those of another user have to end by themselves
		rm -rf "$folder"/*
		sleep "$pause"
	done
fi
rm -rf "$folder"
