/** Shares the server fairly among users, and puts off what is too much. */
@NullMarked
package dev.candor.server.intake;

import org.jspecify.annotations.NullMarked;
