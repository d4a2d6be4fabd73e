// The control side of a launched component, for the SystemC models. It is as lean as a timed model
// can be: no clock signal, no sockets and no address decoding, only one wait for each bus access.
#pragma once

#define SC_INCLUDE_DYNAMIC_PROCESSES
#include <systemc>

class Launched : public sc_core::sc_module
{
  public:
    template <typename T> void set(T &reg, T value)
    {
        wait(period);
        reg = value;
    }

    template <typename T> T get(const T &reg)
    {
        wait(period);
        return reg;
    }

    void start()
    {
        set(done, false);
        started.notify(sc_core::SC_ZERO_TIME);
    }

    void await()
    {
        while (!done)
            wait(finished);
        set(done, false);
    }

  protected:
    explicit Launched(const sc_core::sc_module_name &name) : sc_module(name)
    {
        sc_core::sc_spawn([this] {
            for (;;) {
                wait(started);
                on_start();
                done = true;
                finished.notify();
            }
        });
    }

    virtual void on_start() = 0;

    const sc_core::sc_time period{10, sc_core::SC_NS};

  private:
    sc_core::sc_event started, finished;
    bool done = false;
};
