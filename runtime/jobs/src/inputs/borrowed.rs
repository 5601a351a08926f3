//! An embedder's array, which a job reads and writes where it lies.

use super::array::arranged;
use std::sync::{Arc, Mutex};
use xvm_bytecode::{Item, Tag, TextId};
use xvm_machine::{BorrowedInput, Cover, InputData, Lent, Loan, LoanState, Values, lock};
use xvm_tables::Wanted;

/// An array that is lent to one run at a time. Its clones stand for the same array.
#[derive(Clone)]
pub struct Borrowed {
    shape: Vec<u64>,
    place: Arc<Mutex<Place>>,
}

enum Place {
    Idle(Lent),
    InJob(Arc<Mutex<LoanState>>),
    Gone,
}

impl Borrowed {
    /// Takes over a `Vec`, a boxed slice or any other owner of numbers, and copies none of them.
    /// `shape` is the length of each axis, of which the last varies fastest.
    pub fn new<T: Item, Owner: AsMut<[T]> + Send + 'static>(
        owner: Owner,
        shape: &[u64],
    ) -> Borrowed {
        Borrowed { shape: shape.into(), place: Arc::new(Place::Idle(Lent::new(owner)).into()) }
    }

    /// Gives back what [`Borrowed::new`] was given, with the values that the last run ended with.
    /// `None` while a run has it, once it has been taken, or if it has another type.
    pub fn take<Owner: 'static>(&self) -> Option<Owner> {
        let place = &mut *lock(&self.place);
        match std::mem::replace(place, Place::Gone) {
            Place::Idle(lent) => lent.into_owner().map_err(|lent| *place = Place::Idle(lent)).ok(),
            other => {
                *place = other;
                None
            }
        }
    }

    /// `address` is where the program is expected to put it.
    pub(super) fn lend(
        &self,
        name: TextId,
        wanted: Wanted,
        address: u64,
    ) -> Result<(InputData, BorrowedInput), String> {
        let place = &mut *lock(&self.place);
        let Place::Idle(lent) = place else {
            return Err("its array is in use, or has been taken back".into());
        };
        let element = lent.element();
        let is_suited = match wanted.data_type {
            Some(data_type) => data_type.element() == element,
            None => element.is_float() == (wanted.tag == Tag::Double),
        };
        if !is_suited {
            let wanted = wanted.data_type.map_or(wanted.tag.describe(), <&str>::from);
            return Err(format!(
                "an array of {} cannot stand for {wanted}",
                xvm_bytecode::mnemonic(element)
            ));
        }
        let (len, each) = (lent.count(), wanted.data_type.map_or(1, |it| it.cells()));
        if self.shape.iter().try_fold(each, |all, &length| all.checked_mul(length))
            != Some(len as u64)
        {
            return Err(format!("{len} values do not make an array of the shape {:?}", self.shape));
        }
        let Place::Idle(lent) = std::mem::replace(place, Place::Gone) else {
            unreachable!("it was idle")
        };
        let mut values = Values::new();
        let loan = Loan::new(lent, Cover::All, address, &mut values);
        let state = Arc::new(Mutex::new(LoanState { loan: Some(loan), cells: None }));
        *place = Place::InJob(state.clone());
        let data = InputData { is_read_once: true, ..arranged(values, self.shape.clone(), wanted) };
        Ok((data, BorrowedInput { name, part: 0..len as u64, state }))
    }

    /// Ends the loan whose state this is, once its job has dropped all its tasks.
    pub(super) fn end_loan(&self, ended: &Arc<Mutex<LoanState>>) {
        let place = &mut *lock(&self.place);
        if matches!(place, Place::InJob(state) if Arc::ptr_eq(state, ended)) {
            *place = lock(ended).loan.take().and_then(Loan::end).map_or(Place::Gone, Place::Idle);
        }
    }
}

/// Gives a run's borrowed arrays back when it is dropped, which must be after the run's tasks.
#[derive(Default)]
pub struct Loans(pub(super) Vec<(Borrowed, Arc<Mutex<LoanState>>)>);

impl Drop for Loans {
    fn drop(&mut self) {
        self.0.iter().for_each(|(array, state)| array.end_loan(state));
    }
}

impl std::fmt::Debug for Borrowed {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Borrowed({:?})", self.shape)
    }
}
