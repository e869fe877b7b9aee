/** Templates, styles and scripts, all from the jar. */
@NullMarked
package dev.candor.web.render;

import org.jspecify.annotations.NullMarked;
