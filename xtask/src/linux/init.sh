#!/bin/busybox sh
# The guest's only process. It prints what `cargo xtask linux` checks, and switches off.
/bin/busybox --install -s /bin
mkdir -p /proc /sys /dev
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs dev /dev
mount -t debugfs debug /sys/kernel/debug

insmod /arm-cmn.ko
echo "cores: $(nproc)"
cat /sys/kernel/debug/arm-cmn/map

# count LABEL EVENT SCRIPT
count() {
    echo "$1: $(perf stat -a -x, -e "arm_cmn_0/$2/" sh -c "$3" 2>&1 | cut -d, -f1)"
}

# inject LOGICAL_ID TIMES: a script that has a home receive requests, through the monitor.
inject() {
    echo "devmem 0xc000008 64 $(($1 << 32 | 5 << 16 | home_type)); devmem 0xc000010 64 $2;"
}

# home_type, home_event and last_home come from the kernel's command line.
count cycles dtc_cycles "sleep 0.1"
count requests "$home_event" "$(inject 0 70001) $(inject "$last_home" 200002)"
overflowing=$(inject "$last_home" $((1 << 47 | 5)))
count overflowed "$home_event" "$overflowing $overflowing $overflowing"
# Each process that exits has its address space invalidated.
count invalidations dn_dvmop_tlbi "for n in $(seq -s ' ' 100); do /bin/true; done"
echo "interrupts: $(awk '/\.pmu/ { n += $2 + $3 } END { print n }' /proc/interrupts)"
poweroff -f
