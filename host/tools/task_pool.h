/* The threads that the program lends to parallel ticks. */
#ifndef DAVIT_TOOLS_TASK_POOL_H
#define DAVIT_TOOLS_TASK_POOL_H

#include <davit/host.h>

enum { TASK_POOL_LIMIT = 256 };

/* Those that the process may use. */
uint32_t processors_count(void);

/* `threads` counts the caller's, and 0 is one for each of those processors. They start when there
 * is first work for them, so a game without parallel ticks has none. NULL if there is no memory. A
 * forked child has none of the threads, and must leave the pool alone. */
struct task_pool *task_pool_open(uint32_t threads);
/* As `parallel_for` in davit/host.h. The caller works too, and alone if no thread can be started.
 */
void task_pool_run(struct task_pool *pool, davit_task task, void *work, uint32_t count);
/* Waits for the threads to end. NULL is fine. */
void task_pool_close(struct task_pool *pool);

#endif
