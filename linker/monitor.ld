/* The monitor: from MONITOR up to BOOT in src/bin/monitor/protocol.rs. */
MEMORY { RAM : ORIGIN = 0xc0000000, LENGTH = 448M }
ENTRY(_start)
INCLUDE sections.ld
