# Read by CTest. When one thread signals a semaphore that another's submission waits for, the validation layers (1.3.239)
# sometimes time out in their own bookkeeping. These tests do that, so they run without them.
set_tests_properties(interop.HandOver.TheCpuDoesNotWriteHostMemoryThatIsStillRead
                     interop.HandOver.TheContextOutlastsTheApplicationsWork
                     PROPERTIES ENVIRONMENT THRONG_TEST_VALIDATION=0)
