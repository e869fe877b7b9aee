/** Runs the commands that only ask a server in a JVM that has started already. */
@NullMarked
package dev.candor.cli.warm;

import org.jspecify.annotations.NullMarked;
