/** Which notices a job gives, what they say, and where they may go. */
@NullMarked
package dev.candor.server.notices;

import org.jspecify.annotations.NullMarked;
