package dev.candor.cli;

/** How a command ended, and what it wrote. */
public record Result(int code, String out, String err) {}
