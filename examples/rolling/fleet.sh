# Stands in for an inventory, a load balancer and five hosts. Each host is a file that holds its version.
set -eu
host=${2-}

case $1 in
list) # every run starts with a fresh fleet
	mkdir -p out
	: > out/balancer.log
	items=
	for host in web1 web2 web3 web4 web5; do
		echo 1.0 > "out/$host"
		items="$items${items:+, }{\"id\": \"$host\", \"version\": \"1.0\"}"
	done
	echo "{\"hosts\": [$items]}"
	;;
drain | enable)
	echo "$1 $host" >> out/balancer.log
	;;
install)
	echo "$3" > "out/$host"
	;;
check)
	health=good
	if [ "$host" = web3 ]; then health=bad; fi
	echo "{\"host.health\": \"$health\"}"
	;;
esac
