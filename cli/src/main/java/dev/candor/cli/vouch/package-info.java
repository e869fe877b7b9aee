/** The daemon that vouches for a machine's accounts. */
@NullMarked
package dev.candor.cli.vouch;

import org.jspecify.annotations.NullMarked;
