/** The commands for a federation's members and policies. */
@NullMarked
package dev.candor.cli.federation;

import org.jspecify.annotations.NullMarked;
