//! Raw bindings to E 3.2.5 with the patches of `eprover-ml`, which has the safe interface.

#![allow(non_camel_case_types, non_snake_case, non_upper_case_globals, unnecessary_transmutes)]
#![allow(clippy::all, unsafe_op_in_unsafe_fn)]

include!(concat!(env!("OUT_DIR"), "/bindings.rs"));
