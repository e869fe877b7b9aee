package dev.candor.agent.cgroup;

/** A character device, as the kernel knows it under any file's name. */
public record DeviceNumber(int major, int minor) {}
