/** The agent: it offers one machine to the server, and runs attempts on it. */
@NullMarked
package dev.candor.agent;

import org.jspecify.annotations.NullMarked;
