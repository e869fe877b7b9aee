/** The C library, and the kernel's own files and descriptors. */
@NullMarked
package dev.candor.agent.kernel;

import org.jspecify.annotations.NullMarked;
