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
perf stat -a -x, -e arm_cmn_0/dtc_cycles/ sleep 0.1
poweroff -f
