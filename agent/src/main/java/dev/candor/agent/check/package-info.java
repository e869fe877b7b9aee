/** Whether the node is fit for work, by the operator's programs and by its shared folders. */
@NullMarked
package dev.candor.agent.check;

import org.jspecify.annotations.NullMarked;
