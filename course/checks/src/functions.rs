//! How the checks, which are compiled once, come to call a student's functions, which are compiled later.

/// Declares what a week's checks call. Each line has a name, a signature, and the path in the student's crate.
///
/// For `week01`, it makes two things:
///
/// - the struct `week01::Functions`, which has a function pointer for each line;
/// - the macro `checks::week01!(root)`, which fills that struct in from the modules under `root`. It gives a
///   [`Check`](crate::Check) of those functions.
macro_rules! functions {
    ($week:ident; $($name:ident: $signature:ty = $module:ident::$function:ident,)+) => {
        /// The student's functions.
        pub struct Functions {
            $(pub $name: $signature,)+
        }

        /// The check of this week, for the crate or the module that holds the weeks.
        #[macro_export]
        macro_rules! $week {
            ($root:ident) => {
                |marker| {
                    let functions = $crate::$week::Functions { $($name: $root::$module::$function,)+ };
                    $crate::$week::check(marker, &functions)
                }
            };
        }
    };
}
